#pragma once

#include <fstream>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "support/child_process.hpp"
#include "support/paths.hpp"
#include "support/scratch_folder.hpp"

namespace karst::test {

using Words = std::vector<std::string>;

struct Finished {
    int status = 0;
    std::string output, errors;
};

/// A folder with field.toml, a small flat scene whose ground is at height 0.
class SandboxFixture : public testing::Test {
protected:
    SandboxFixture() {
        write("field.toml",
              "[player]\nspawn = [0, 0, 0]\n"
              "[[volume]]\nname = 'field'\nkind = 'terrain'\npreset = 'flat'\n"
              "size = [48, 16, 48]\nvoxel_size = 0.5\n");
    }

    const std::filesystem::path& folder() const { return scratch_.path(); }

    void write(const std::string& name, const std::string& text) const {
        std::ofstream(folder() / name) << text;
    }

    /// `words` may start with NAME=VALUE. The display and the files of whoever runs the tests are
    /// out of reach.
    Words isolated(const Words& words) const {
        Words command = {"/usr/bin/env",    "-u", "DISPLAY",        "-u", "WAYLAND_DISPLAY", "-u",
                         "XDG_RUNTIME_DIR", "-u", "SDL_VIDEODRIVER"};
        for (const char* name : {"HOME=", "XDG_CACHE_HOME=", "XDG_CONFIG_HOME=", "XDG_DATA_HOME="})
            command.push_back(name + folder().string());
        command.emplace_back("MESA_SHADER_CACHE_DIR=" + test::sandbox_path() +
                             "-shaders");  // Or each compiles them.
        command.insert(command.end(), words.begin(), words.end());
        return command;
    }

    Finished run(const Words& words) const {
        ChildProcess program(isolated(words), folder());
        program.close_input();
        std::string output;
        while (const auto line = program.read_line()) output += *line + '\n';
        const int status = program.wait();
        return {status, output, program.errors()};
    }

private:
    ScratchFolder scratch_;
};

}  // namespace karst::test
