#pragma once

#include "apps/save_fixture.hpp"

namespace karst::test {

/// A server of flat.toml, and its clients.
class HostingFixture : public SaveFixture {
protected:
    /// Again at the same address, after the first time.
    void start(const Words& options = {}) {
        server = std::make_unique<Program>(
            folder, Words{"serve", "flat.toml", "--json", "--listen", address} + options);
        address = server->read_json().at("listening");
    }

    void stop() {
        server->order("quit");
        EXPECT_EQ(server->wait(), 0) << server->errors();
    }

    std::unique_ptr<Program> join(const Words& options = {}) const {
        return std::make_unique<Program>(folder, Words{"join", address, "--json"} + options);
    }

    Transcript visit(const Words& options = {}) const {
        return karst(Words{"join", address} + options, "wait");
    }

    std::unique_ptr<Program> server;
    std::string address = "127.0.0.1:0";
};

}  // namespace karst::test
