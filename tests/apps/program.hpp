#pragma once

#include <nlohmann/json.hpp>

#include "support/child_process.hpp"
#include "support/paths.hpp"

namespace karst::test {

using Json = nlohmann::json;

inline constexpr std::string_view flat_scene = R"([player]
spawn = [0, 2, 0]
[[volume]]
name = "ground"
size = [64, 32, 64]
fill = "stone"
)";

/// The real `karst`, driven as an outside script drives it.
class Program : public ChildProcess {
public:
    /// `setup` is a shell's commands to run first, such as a `ulimit`.
    Program(const ScratchFolder& folder, const std::vector<std::string>& arguments,
            const std::string& setup = "")
        : ChildProcess(with_program(arguments, setup), folder.path()) {}

    Json read_json() {
        const std::optional<std::string> line = read_line();
        if (!line) throw std::runtime_error("the program has ended: " + errors());
        return Json::parse(*line);
    }

    Json ask(const std::string& command) {
        write(command + "\n");
        return read_json();
    }

    /// The same for a command that must succeed.
    Json order(const std::string& command) {
        Json answer = ask(command);
        if (answer.at("ok") != true) throw std::runtime_error(command + ": " + answer.dump());
        return answer;
    }

    std::string hash() { return order("hash").at("hash"); }

    int finish() {
        close_input();
        return wait();
    }

private:
    static std::vector<std::string> with_program(std::vector<std::string> arguments,
                                                 const std::string& setup) {
        arguments.insert(arguments.begin(), test::program_path());
        if (!setup.empty())
            arguments.insert(arguments.begin(), {"/bin/sh", "-c", setup + "; exec \"$@\"", "sh"});
        return arguments;
    }
};

inline void write_file(const ScratchFolder& folder, const char* name, std::string_view text) {
    std::ofstream(folder.path() / name, std::ios::binary) << text;
}

}  // namespace karst::test
