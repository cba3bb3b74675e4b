#pragma once

#include <memory>
#include <string>

#include <karst/storage.hpp>

namespace karst {

/// The settings of open_postgres.
struct PostgresDef {
    /// A libpq connection string: `postgresql://USER@HOST:PORT/DATABASE`, or `KEYWORD=VALUE` pairs.
    std::string url;
    /// Seconds of silence after which another server may take this server's leases, 0.1 to 3,600.
    double lease_time = 10;
};

/// Opens a save that many servers share, and makes its tables if the database has none. It starts
/// one thread, which renews the leases. While the database is away, calls fail with `io`. A
/// pooler that is not in session mode is refused as `incompatible`.
Result<std::unique_ptr<Storage>> open_postgres(const PostgresDef& def);

/// Opens a read-only view of the save as it is now, even while servers write it. It reads the
/// primary, unless target_session_attrs is set.
Result<std::unique_ptr<Storage>> open_postgres_snapshot(const std::string& url);

/// Returns a name for the save that is the same for every URL that reaches it, even after a
/// failover, and that holds no password. Use it to name a journal.
Result<std::string> postgres_identity(const std::string& url);

}  // namespace karst
