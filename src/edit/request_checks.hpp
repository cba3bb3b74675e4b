#pragma once

#include <karst/edit.hpp>
#include <karst/result.hpp>

// The ranges of what a game may ask of the edit function.
namespace karst::detail {

Result<> check(const Capsule& capsule);
Result<> check(const Edit& edit);

}  // namespace karst::detail
