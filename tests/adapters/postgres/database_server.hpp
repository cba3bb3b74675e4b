#pragma once

#include "adapters/await.hpp"
#include "support/child_process.hpp"

namespace karst::test {

/// A real PostgreSQL in a scratch folder, which listens only on a socket in that folder.
class DatabaseServer {
public:
    static constexpr const char* password = "sesame";

    DatabaseServer() {
        hand_over(folder_);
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
    /// A standby that follows `primary`.
    explicit DatabaseServer(const DatabaseServer* primary) {
        hand_over(folder_);
        ChildProcess copy(
            command("pg_basebackup", {"--pgdata=data", "--write-recovery-conf", "--checkpoint=fast",
                                      "--no-sync", "--dbname=" + primary->url()}),
            folder_.path());
        if (copy.wait() != 0) throw std::runtime_error(copy.errors());
        start();
    }
    ~DatabaseServer() { crash(); }

    std::string host() const { return folder_.path(); }
    std::string log() const { return server_->errors(); }

    /// Of both, with this one first.
    std::string url_before(const DatabaseServer& other) const { return url() + "," + other.host(); }

    /// `login` is USER:PASSWORD.
    std::string url(const std::string& database = "postgres",
                    const std::string& login = std::string("karst:") + password) const {
        return "postgresql://" + login + "@/" + database + "?host=" + host();
    }

    /// Its own default is not to sync, so that only what a client insists on outlives `crash`.
    void start() {
        server_.emplace(
            command("postgres", {"-D", "data", "-k", folder_.path(), "-h", "", "-c",
                                 "synchronous_commit=off", "-c", "wal_writer_delay=10s"}),
            folder_.path());
        await("PostgreSQL to start", [&] {
            const std::string text = log();
            if (text.find("database system is shut down") != std::string::npos) {
                throw std::runtime_error(text);
            }
            return text.find("ready to accept") != std::string::npos;
        });
    }

    /// Ends it at once, with no checkpoint.
    void crash() {
        if (!server_) return;
        thaw();
        server_->send_signal(SIGQUIT);
        server_->wait();
        server_.reset();
    }

    /// Stops all of its processes, so that connections stay open and nothing answers.
    void freeze() {
        pid_t first = 0;
        std::ifstream(folder_.path() / "data" / "postmaster.pid") >> first;
        if (first <= 0) throw std::runtime_error("the database does not run");
        kill(frozen_.emplace_back(first), SIGSTOP);
        const std::string id = std::to_string(first);
        std::ifstream children("/proc/" + id + "/task/" + id + "/children");
        for (pid_t child = 0; children >> child;) kill(frozen_.emplace_back(child), SIGSTOP);
        if (frozen_.size() == 1) throw std::runtime_error("cannot list the database's processes");
    }

    void thaw() {
        for (const pid_t process : frozen_) kill(process, SIGCONT);
        frozen_.clear();
    }

    /// Returns once this standby has all that `primary` has now.
    void catch_up_with(const DatabaseServer& primary) const {
        const std::string end = primary.sql("SELECT pg_current_wal_flush_lsn()");
        await("the standby",
              [&] { return sql("SELECT pg_last_wal_replay_lsn() >= '" + end + "'") == "t"; });
    }

    /// Gives the first line of the answer.
    std::string sql(const std::string& statement) const {
        ChildProcess psql(command("psql", {"-XAt", "-c", statement, url()}), folder_.path());
        std::string line = psql.read_line().value_or("");
        if (psql.wait() != 0) throw std::runtime_error(psql.errors());
        return line;
    }

    static void hand_over(const ScratchFolder& folder) {
        if (geteuid() == 0 && chown(folder.path().c_str(), nobody, nobody) != 0) {
            throw std::runtime_error("cannot hand the database's folder to an ordinary user");
        }
    }

    /// PostgreSQL refuses to run as root, and must not outlive a test that is killed.
    static std::vector<std::string> command(const char* program,
                                            const std::vector<std::string>& arguments) {
        std::vector<std::string> words = {"/usr/bin/env", "LC_ALL=C", "setpriv",
                                          "--pdeathsig=QUIT"};
        if (geteuid() == 0) {
            const std::string id = std::to_string(nobody);
            words.insert(words.end(), {"--reuid=" + id, "--regid=" + id, "--clear-groups"});
        }
        words.push_back(std::filesystem::path(KARST_INITDB).parent_path() / program);
        words.insert(words.end(), arguments.begin(), arguments.end());
        return words;
    }

private:
    static constexpr uid_t nobody = 65534;

    ScratchFolder folder_;
    std::vector<pid_t> frozen_;
    std::optional<ChildProcess> server_;
};

}  // namespace karst::test
