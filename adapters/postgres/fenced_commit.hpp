#pragma once

#include <karst/storage.hpp>

#include "connection.hpp"

namespace karst::postgres {

/// Storage::commit_if. But for lease_lost and conflict, its errors give the cause only.
Result<> commit_fenced(Connection& connection, std::span<const Storage::Condition> conditions,
                       std::span<const Storage::Write> writes,
                       std::span<const Storage::Lease> leases);

}  // namespace karst::postgres
