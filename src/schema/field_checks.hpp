#pragma once

#include <functional>

#include <karst/fields.hpp>

namespace karst::detail {

using MaterialCheck = std::function<Result<>(const std::string& name)>;

/// Checks every field of a definition against its row, and names the first that is wrong by its
/// path. With no `material`, names of materials are not looked up.
Result<> check(const FieldView& record, const MaterialCheck& material = {});

}  // namespace karst::detail
