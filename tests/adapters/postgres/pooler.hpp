#pragma once

#include "adapters/postgres/database_server.hpp"

namespace karst::test {

/// A real PgBouncer before a DatabaseServer. It too listens only on a socket in its own folder.
class Pooler {
public:
    Pooler(const DatabaseServer& database, const std::string& mode) {
        DatabaseServer::hand_over(folder_);
        std::ofstream(folder_.path() / "pgbouncer.ini")
            << "[databases]\npostgres = host=" << database.host()
            << " user=karst password=" << DatabaseServer::password
            << "\n[pgbouncer]\nlisten_addr =\nlisten_port = 5432\nauth_type = any\npool_mode = "
            << mode << "\nunix_socket_dir = " << folder_.path().string() << '\n';
        program_.emplace(DatabaseServer::command(KARST_PGBOUNCER, {"pgbouncer.ini"}),
                         folder_.path());
        await("PgBouncer to start", [&] {
            const std::string log = program_->errors();
            if (log.find("FATAL") != std::string::npos) throw std::runtime_error(log);
            return log.find("process up") != std::string::npos;
        });
    }

    std::string url() const { return "user=karst dbname=postgres host=" + folder_.path().string(); }

private:
    ScratchFolder folder_;
    std::optional<ChildProcess> program_;
};

}  // namespace karst::test
