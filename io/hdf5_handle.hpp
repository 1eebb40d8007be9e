#pragma once

#include <hdf5.h>

#include <exception>
#include <utility>

namespace brink::io::hdf5 {

/// A call into HDF5 failed. The catcher knows the file.
struct Failure : std::exception {};

template <class Status>
Status checked(Status status) {
  if (status < 0) throw Failure();
  return status;
}

/// Call before any other HDF5 function.
inline void start_library() {
  // Its exit handler crashes after a failed close, and its error stacks mean nothing to a user.
  [[maybe_unused]] static const herr_t once = H5dont_atexit();
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
}

/// Owns an HDF5 identifier of any kind.
class Handle {
 public:
  explicit Handle(hid_t id) : id_(checked(id)) {}
  Handle(Handle&& other) noexcept : id_(std::exchange(other.id_, H5I_INVALID_HID)) {}
  Handle& operator=(Handle&&) = delete;
  ~Handle() {
    if (id_ >= 0) H5Idec_ref(id_);
  }

  operator hid_t() const { return id_; }

  /// Closing a file writes it, which can fail.
  void close() { checked(H5Idec_ref(std::exchange(id_, H5I_INVALID_HID))); }

 private:
  hid_t id_;
};

}  // namespace brink::io::hdf5
