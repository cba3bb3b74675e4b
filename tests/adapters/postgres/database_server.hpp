#pragma once

#include "adapters/await.hpp"
#include "support/child_process.hpp"

namespace karst::test {

/// A real PostgreSQL in a scratch folder, which listens only on a socket in that folder.
class DatabaseServer {
public:
    static constexpr const char* password = "sesame";

    DatabaseServer() {
        if (geteuid() == 0 && chown(folder_.path().c_str(), nobody, nobody) != 0) {
            throw std::runtime_error("cannot hand the database's folder to an ordinary user");
        }
        std::ofstream(folder_.path() / "password") << password;
        ChildProcess initdb(
            command("initdb", {"--pgdata=data", "--username=karst", "--no-sync", "--no-locale",
                               "--encoding=UTF8", "--auth=scram-sha-256", "--pwfile=password"}),
            folder_.path());
        if (initdb.wait() != 0) {
            throw std::runtime_error("cannot run " KARST_INITDB ": " + initdb.errors());
        }
        start();
    }
    ~DatabaseServer() { crash(); }

    /// `login` is USER:PASSWORD.
    std::string url(const std::string& database = "postgres",
                    const std::string& login = std::string("karst:") + password) const {
        return "postgresql://" + login + "@/" + database + "?host=" + folder_.path().string();
    }

    /// Its own default is not to sync, so that only what a client insists on outlives `crash`.
    void start() {
        server_.emplace(
            command("postgres", {"-D", "data", "-k", folder_.path(), "-h", "", "-c",
                                 "synchronous_commit=off", "-c", "wal_writer_delay=10s"}),
            folder_.path());
        await("PostgreSQL to start", [&] {
            const std::string log = server_->errors();
            if (log.find("database system is shut down") != std::string::npos) {
                throw std::runtime_error(log);
            }
            return log.find("ready to accept connections") != std::string::npos;
        });
    }

    /// Ends it at once, with no checkpoint.
    void crash() {
        if (!server_) return;
        server_->send_signal(SIGQUIT);
        server_->wait();
        server_.reset();
    }

    /// Gives the first line of the answer.
    std::string sql(const std::string& statement) const {
        ChildProcess psql(command("psql", {"-XAt", "-c", statement, url()}), folder_.path());
        std::string line = psql.read_line().value_or("");
        if (psql.wait() != 0) throw std::runtime_error(psql.errors());
        return line;
    }

private:
    static constexpr uid_t nobody = 65534;

    /// PostgreSQL refuses to run as root, and must not outlive a test that is killed.
    static std::vector<std::string> command(const char* program,
                                            const std::vector<std::string>& arguments) {
        std::vector<std::string> words = {"/usr/bin/env", "LC_ALL=C", "setpriv",
                                          "--pdeathsig=QUIT"};
        if (geteuid() == 0) {
            const std::string id = std::to_string(nobody);
            words.insert(words.end(), {"--reuid=" + id, "--regid=" + id, "--clear-groups"});
        }
        words.push_back(std::filesystem::path(KARST_INITDB).replace_filename(program));
        words.insert(words.end(), arguments.begin(), arguments.end());
        return words;
    }

    ScratchFolder folder_;
    std::optional<ChildProcess> server_;
};

}  // namespace karst::test
