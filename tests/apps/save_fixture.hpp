#pragma once

#include <gmock/gmock.h>

#include "adapters/whole_file.hpp"
#include "apps/program.hpp"

namespace karst::test {

using Words = std::vector<std::string>;

inline Words operator+(Words first, const Words& more) {
    first.insert(first.end(), more.begin(), more.end());
    return first;
}

/// All that a program has given by its end.
struct Transcript {
    int status = 0;
    std::vector<Json> answers;
    std::string errors;

    const Json& last() const {
        if (answers.empty()) throw std::runtime_error("there was no answer: " + errors);
        return answers.back();
    }
};

/// A folder with flat.toml, in which the real `karst` runs.
class SaveFixture : public testing::Test {
protected:
    SaveFixture() { write_file(folder, "flat.toml", flat_scene); }

    Transcript karst(const Words& arguments, const std::string& script = "") const {
        write_file(scripts_, "script", script);
        const Words input = script.empty() ? Words() : Words{scripts_.path() / "script"};
        Program program(folder, Words{"--json"} + arguments + input);
        program.close_input();
        Transcript transcript;
        while (const auto line = program.read_line())
            transcript.answers.push_back(Json::parse(*line));
        transcript.status = program.wait();
        transcript.errors = program.errors();
        return transcript;
    }

    /// Runs a script that must succeed, and gives the hash at its end.
    std::string play(const std::string& save, const std::string& script = "",
                     const std::string& scene = "flat.toml") const {
        const Transcript run = karst({"run", scene, "--save", save}, script + "\nhash");
        if (run.status != 0) throw std::runtime_error(Json(run.answers).dump() + run.errors);
        return run.last().at("hash");
    }

    /// Returns once it listens.
    std::unique_ptr<Program> serve(const std::string& scene, const Words& options) const {
        auto server = start_serving(scene, options);
        server->read_json();
        return server;
    }

    std::unique_ptr<Program> start_serving(const std::string& scene, const Words& options) const {
        return std::make_unique<Program>(
            folder, Words{"serve", scene, "--json", "--listen", "127.0.0.1:0"} + options);
    }

    std::string content(const std::string& name) const { return read_whole(folder.path() / name); }

    ScratchFolder folder;

private:
    ScratchFolder scripts_;
};

}  // namespace karst::test
