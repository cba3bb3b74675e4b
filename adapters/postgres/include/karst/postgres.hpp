#pragma once

#include <memory>
#include <string>

#include <karst/storage.hpp>

namespace karst {

struct PostgresDef {
    std::string url;  ///< As libpq reads it: postgresql://USER@HOST:PORT/DATABASE.
    /// Seconds after which another server may take the leases of one that has fallen silent, 0.1 to
    /// 3,600.
    double lease_time = 10;
};

/// Opens a save that many servers share, and makes its tables if the database has none. It starts
/// one thread, which renews the leases. While the database is away, calls fail with `io`.
Result<std::unique_ptr<Storage>> open_postgres(const PostgresDef& def);

/// The save as it is at this moment, for reading only, even while servers write it.
Result<std::unique_ptr<Storage>> open_postgres_snapshot(const std::string& url);

}  // namespace karst
