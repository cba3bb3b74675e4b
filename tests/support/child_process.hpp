#pragma once

#include <array>
#include <chrono>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <optional>
#include <sstream>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/scratch_folder.hpp"

namespace karst::test {

/// A running program, with pipes to its standard input and output. A wait that takes too long
/// throws, and a program that still runs at the end is killed.
class ChildProcess {
public:
    /// `command` is the program's path and its arguments; it runs in `folder`.
    ChildProcess(std::vector<std::string> command, const std::filesystem::path& folder) {
        std::signal(SIGPIPE, SIG_IGN);
        std::vector<char*> arguments;
        arguments.reserve(command.size() + 1);
        for (std::string& word : command) arguments.push_back(word.data());
        arguments.push_back(nullptr);

        std::array<int, 2> input{}, output{};
        const int errors = open(errors_file().c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
        if (errors != -1 && pipe2(input.data(), O_CLOEXEC) == 0 &&
            pipe2(output.data(), O_CLOEXEC) == 0) {
            id_ = fork();
        }
        if (id_ == -1) throw std::runtime_error("cannot start " + command[0]);
        if (id_ == 0) {
            dup2(input[0], STDIN_FILENO);
            dup2(output[1], STDOUT_FILENO);
            dup2(errors, STDERR_FILENO);
            setenv("XDG_STATE_HOME", folder.c_str(), 1);  // The user's own keys stay out of it.
            if (chdir(folder.c_str()) == 0) execv(arguments[0], arguments.data());
            _exit(127);
        }
        for (const int other_end : {input[0], output[1], errors}) close(other_end);
        input_ = input[1];
        output_ = output[0];
    }
    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;

    ~ChildProcess() {
        if (!status_) {
            kill(id_, SIGKILL);
            waitpid(id_, nullptr, 0);
        }
        close_input();
        close(output_);
    }

    void write(const std::string& text) const {
        if (::write(input_, text.data(), text.size()) != std::ssize(text)) {
            throw std::runtime_error("the program takes no input: " + errors());
        }
    }

    void close_input() {
        if (input_ != -1) close(input_);
        input_ = -1;
    }

    /// None once the program has closed its output.
    std::optional<std::string> read_line() {
        while (unread_.find('\n') == std::string::npos) {
            pollfd waiting{.fd = output_, .events = POLLIN};
            if (poll(&waiting, 1, static_cast<int>(patience.count())) != 1) {
                throw std::runtime_error("the program does not answer: " + errors());
            }
            std::array<char, 4096> block{};
            const ssize_t count = read(output_, block.data(), block.size());
            if (count <= 0) return std::nullopt;
            unread_.append(block.data(), static_cast<std::size_t>(count));
        }
        std::string line = unread_.substr(0, unread_.find('\n'));
        unread_.erase(0, line.size() + 1);
        return line;
    }

    void send_signal(int number) const {
        if (!status_) kill(id_, number);
    }

    bool has_ended() {
        if (int raw = 0; !status_ && waitpid(id_, &raw, WNOHANG) == id_)
            status_ = WIFEXITED(raw) ? WEXITSTATUS(raw) : -WTERMSIG(raw);
        return status_.has_value();
    }

    /// The exit status, or minus the number of the signal that ended the program.
    int wait() {
        const auto deadline = std::chrono::steady_clock::now() + patience;
        while (!has_ended()) {
            if (std::chrono::steady_clock::now() > deadline)
                throw std::runtime_error("the program does not end: " + errors());
            std::this_thread::sleep_for(std::chrono::milliseconds(2));
        }
        return *status_;
    }

    /// Its standard error so far.
    std::string errors() const {
        std::ostringstream text;
        text << std::ifstream(errors_file()).rdbuf();
        return text.str();
    }

private:
    static constexpr std::chrono::milliseconds patience = std::chrono::minutes(2);

    // A file and not a pipe, so that a program with much to say never blocks.
    std::filesystem::path errors_file() const { return scratch_.path() / "errors"; }

    ScratchFolder scratch_;
    pid_t id_ = -1;
    int input_ = -1, output_ = -1;
    std::string unread_;
    std::optional<int> status_;
};

}  // namespace karst::test
