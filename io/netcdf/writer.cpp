#include "io/netcdf/writer.hpp"

#include <fmt/format.h>
#include <netcdf.h>

#include <stdexcept>
#include <utility>

#include "io/netcdf/held.hpp"

namespace brink::io {
namespace {

class NetcdfWriter {
 public:
  explicit NetcdfWriter(const Path& path) : pending_(path) {
    check(nc_create(std::filesystem::absolute(pending_.temporary()).c_str(), NC_64BIT_OFFSET, &id_));
  }
  NetcdfWriter(const NetcdfWriter&) = delete;
  NetcdfWriter& operator=(const NetcdfWriter&) = delete;
  ~NetcdfWriter() {
    if (id_ >= 0) nc_abort(id_);
  }

  void write(const Dataset& dataset) {
    int earlier_mode = 0;
    check(nc_set_fill(id_, NC_NOFILL, &earlier_mode));
    put_attributes(NC_GLOBAL, {.attributes = dataset.attributes});
    for (const auto& [name, array] : dataset.arrays) define(name, array);
    check(nc_enddef(id_));
    for (int variable = 0; const auto& [name, array] : dataset.arrays)
      check(nc_put_var_double(id_, variable++, array.values.numbers.data()));
    check(nc_close(std::exchange(id_, -1)));
    pending_.commit();
  }

 private:
  void define(const std::string& name, const Dataset::Array& array) const {
    std::vector<int> dimensions(array.shape.size());
    for (std::size_t d = 0; d < dimensions.size(); ++d) {
      const char* const dimension = array.dimensions[d].c_str();
      if (nc_inq_dimid(id_, dimension, &dimensions[d]) != NC_NOERR)
        check(nc_def_dim(id_, dimension, array.shape[d], &dimensions[d]));
    }
    const nc_type real = array.is_single ? NC_FLOAT : NC_DOUBLE;
    int variable = 0;
    check(nc_def_var(id_, name.c_str(), array.attributes.contains("flag_values") ? NC_BYTE : real,
                     static_cast<int>(dimensions.size()), dimensions.data(), &variable));
    put_attributes(variable, array);
  }

  void put_attributes(int variable, const Dataset::Array& array) const {
    for (const std::string& key : array.attributes.keys()) {
      if (const Tree& value = array.attributes[key]; value.kind() == Tree::Kind::text) {
        check(nc_put_att_text(id_, variable, key.c_str(), value.text().size(), value.text().data()));
        continue;
      }
      const std::vector<double> numbers = netcdf::attribute_numbers(array, key.c_str());
      check(nc_put_att_double(id_, variable, key.c_str(), key == "flag_values" ? NC_BYTE : NC_DOUBLE,
                              numbers.size(), numbers.data()));
    }
  }

  void check(int status) const {
    if (status != NC_NOERR)
      throw std::runtime_error(
          fmt::format("cannot write {}: {}", pending_.path().string(), nc_strerror(status)));
  }

  PendingFile pending_;
  int id_ = -1;
};

}  // namespace

void write_netcdf(const Path& path, const Dataset& dataset) {
  NetcdfWriter(path).write(dataset);
}

}  // namespace brink::io
