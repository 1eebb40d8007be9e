#pragma once

#include <muParser.h>

#include <memory>

namespace brink::io {

/// With the functions of job files, and no constants. A new one needs an Operation too, to run on a GPU.
std::unique_ptr<mu::Parser> make_parser();

}  // namespace brink::io
