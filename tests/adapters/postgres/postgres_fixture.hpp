#pragma once

#include <sys/socket.h>
#include <sys/un.h>

#include <future>

#include <gmock/gmock.h>

#include <karst/postgres.hpp>

#include "adapters/entries.hpp"
#include "adapters/postgres/database_server.hpp"

namespace karst::test {

class Postgres : public testing::Test {
protected:
    /// By default, too long for a renewal to come within a test.
    std::unique_ptr<Storage> connect(double lease_time = 3600) const {
        return opened(open_postgres({database.url(), lease_time}));
    }

    void expire_leases() const { database.sql("UPDATE karst_leases SET term = '0'"); }

    /// Makes every write wait, in the middle of its commit, until `open_gate`.
    void close_gate() const {
        database.sql(
            "CREATE TABLE gate (); CREATE FUNCTION halt() RETURNS trigger LANGUAGE plpgsql AS $$"
            "BEGIN WHILE NOT EXISTS (TABLE gate) LOOP PERFORM pg_sleep(0.01); END LOOP;"
            "RETURN NEW; END $$;"
            "CREATE TRIGGER halt BEFORE INSERT ON karst_blobs FOR EACH ROW EXECUTE FUNCTION "
            "halt()");
    }
    void open_gate() const { database.sql("INSERT INTO gate DEFAULT VALUES"); }

    void await_a_session(const std::string& condition) const {
        await(condition.c_str(), [&] {
            return database.sql("SELECT count(*) FROM pg_stat_activity WHERE " + condition) != "0";
        });
    }

    /// Breaks this process's connections to the database, whose sessions go on with their work.
    void cut_connections() const {
        const std::string folder = database.host();
        for (int socket = 0; socket < 1024; ++socket) {
            sockaddr_un peer{};
            socklen_t size = sizeof peer;
            if (getpeername(socket, reinterpret_cast<sockaddr*>(&peer), &size) == 0 &&
                peer.sun_family == AF_UNIX && std::string_view(peer.sun_path).starts_with(folder)) {
                shutdown(socket, SHUT_RDWR);
            }
        }
    }

    DatabaseServer database;
};

}  // namespace karst::test
