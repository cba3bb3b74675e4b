#pragma once

#include <karst/query.hpp>

#include "input.hpp"

namespace karst::web {

QueryFilter read_filter(const Input& in);

}  // namespace karst::web
