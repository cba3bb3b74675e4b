#pragma once

#include "adapters/postgres/database_server.hpp"
#include "apps/save_fixture.hpp"

namespace karst::test {

inline const std::string cave = "\"o'clock/洞\"";

class Fleet : public SaveFixture {
protected:
    Fleet() {
        write_file(folder, "west.toml", "[[volume]]\nname = 'west'\nsize = [16, 16, 16]\n");
        write_file(folder, "east.toml", "[[volume]]\nname = 'east'\nsize = [16, 16, 16]\n");
    }

    /// It saves only when it is told to.
    Words sharing(const std::string& lease_time) const {
        return {"--save", database.url(), "--save-interval", "never", "--lease-time", lease_time};
    }

    static void insist(Program& server, const std::string& command) {
        await(command.c_str(), [&] { return server.ask(command).at("ok") == true; });
    }

    /// The database in libpq's other syntax.
    std::string pairs() const {
        return "host=" + database.host() +
               " dbname=postgres user=karst password=" + DatabaseServer::password;
    }

    static void add_cave(Program& server) {
        server.order("add " + cave + " kind=block size=32,8,8 position=100,0,0");
        server.order("save");
    }

    static Json rock_of_cave(Program& server) {
        return server.order("count 80 -20 -20 120 20 20").at("voxels");
    }

    Json dig_in_cave(Program& server) {
        const Json dug = server.order("dig " + std::to_string(88 + 3 * digs_++) + " 0 0 1.4");
        EXPECT_EQ(dug.at("changed"), true);
        return rock_of_cave(server);
    }

    void hand_over(Program& from, Program& to) {
        const Json rock = dig_in_cave(from);
        EXPECT_EQ(to.ask("load " + cave).at("code"), "in_use");
        from.order("unload " + cave);
        insist(to, "load " + cave);
        EXPECT_EQ(rock_of_cave(to), rock);
        EXPECT_EQ(rock_of_cave(from), Json::object());
    }

    DatabaseServer database;

private:
    int digs_ = 0;
};

}  // namespace karst::test
