#pragma once

#include <memory>
#include <string>

#include <karst/storage.hpp>

namespace karst {

struct PostgresDef {
    /// As libpq reads it: postgresql://USER@HOST:PORT/DATABASE, or KEYWORD=VALUE pairs.
    std::string url;
    /// Seconds after which another server may take the leases of one that has fallen silent, 0.1 to
    /// 3,600.
    double lease_time = 10;
};

/// Opens a save that many servers share, and makes its tables if the database has none. It starts
/// one thread, which renews the leases. While the database is away, calls fail with `io`. A
/// pooler that is not in session mode is refused as `incompatible`.
Result<std::unique_ptr<Storage>> open_postgres(const PostgresDef& def);

/// The save as it is at this moment, for reading only, even while servers write it. It reads
/// the primary, unless target_session_attrs is set.
Result<std::unique_ptr<Storage>> open_postgres_snapshot(const std::string& url);

/// A text that is the same for every way to reach one save, also after a failover, and that holds
/// no password. Name a journal by it.
Result<std::string> postgres_identity(const std::string& url);

}  // namespace karst
