#include <cerrno>
#include <csignal>
#include <cstring>

#include <fcntl.h>
#include <netdb.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <memory>

#include "cli/platform.hpp"
#include "scene/user_text.hpp"

namespace karst::cli {
namespace {

// A signal's handler can reach nothing but a global.
volatile std::sig_atomic_t stop_signal = 0;

extern "C" void note_signal(int number) { stop_signal = number; }

}  // namespace

void catch_signals(SecondSignal second) {
    struct sigaction action{};
    action.sa_handler = note_signal;
    action.sa_flags = SA_RESTART;
    if (second == SecondSignal::ends_program) action.sa_flags |= static_cast<int>(SA_RESETHAND);
    sigaction(SIGINT, &action, nullptr);
    sigaction(SIGTERM, &action, nullptr);
    // Under nohup it is ignored already, and must stay so.
    if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN) sigaction(SIGHUP, &action, nullptr);
    std::signal(SIGPIPE, SIG_IGN);
    // A server in a shell's background then sees its input end, and is not suspended.
    std::signal(SIGTTIN, SIG_IGN);
}

bool stop_requested() { return stop_signal != 0; }

void pass_on_signal() {
    if (!stop_requested()) return;
    std::signal(stop_signal, SIG_DFL);
    std::raise(stop_signal);
}

void fill_standard_streams() {
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        // open gives the lowest free number, which is this one.
        if (fcntl(stream, F_GETFD) == -1 && open("/dev/null", O_RDWR) != stream) return;
    }
}

Result<> read_input_from(const std::string& file) {
    const int opened = open(file.c_str(), O_RDONLY);
    int problem = errno;
    if (opened != -1) {
        struct stat facts{};
        const bool folder = fstat(opened, &facts) == 0 && S_ISDIR(facts.st_mode);
        const bool done = !folder && dup2(opened, STDIN_FILENO) != -1;
        problem = folder ? EISDIR : errno;
        close(opened);
        if (done) return {};
    }
    return Error{ErrorCode::io,
                 "cannot read the script " + printable(file) + ": " + std::strerror(problem)};
}

bool is_log_a_terminal() { return isatty(STDERR_FILENO) != 0; }

bool is_interactive() {
    return isatty(STDIN_FILENO) != 0 && isatty(STDOUT_FILENO) != 0 &&
           tcgetpgrp(STDIN_FILENO) == getpgrp();
}

bool wait_for_input(double seconds) {
    pollfd input{.fd = STDIN_FILENO, .events = POLLIN};
    return poll(&input, 1, static_cast<int>(seconds * 1000)) > 0;
}

std::size_t read_input(std::span<char> buffer) {
    const ssize_t count = read(STDIN_FILENO, buffer.data(), buffer.size());
    return count > 0 ? static_cast<std::size_t>(count) : 0;
}

Result<Listener> listen_for_streams(const std::string& address) {
    const std::size_t colon = address.rfind(':');
    const std::string port = address.substr(colon + 1);
    const std::optional<double> number = parse_number(port);
    if (colon == std::string::npos || !number || *number < 0 || *number > UINT16_MAX)
        return Error{.message = "an address is HOST:PORT, such as 127.0.0.1:9770"};
    std::string host = address.substr(0, colon);
    std::erase_if(host, [](char letter) { return letter == '[' || letter == ']'; });
    const addrinfo hints{.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
    addrinfo* found = nullptr;
    if (const int status = getaddrinfo(host.c_str(), port.c_str(), &hints, &found))
        return Error{ErrorCode::not_found, gai_strerror(status)};
    const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> owner(found, &freeaddrinfo);

    const int handle = socket(found->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    const int on = 1;
    setsockopt(handle, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
    if (bind(handle, found->ai_addr, found->ai_addrlen) != 0 || listen(handle, SOMAXCONN) != 0 ||
        getsockname(handle, found->ai_addr, &found->ai_addrlen) != 0) {
        const Error error{ErrorCode::io, std::strerror(errno)};
        close(handle);
        return error;
    }
    std::array<char, NI_MAXHOST> bound = {};
    std::array<char, NI_MAXSERV> given = {};
    getnameinfo(found->ai_addr, found->ai_addrlen, bound.data(), bound.size(), given.data(),
                given.size(), NI_NUMERICHOST | NI_NUMERICSERV);
    host = bound.data();
    return Listener{handle,
                    (found->ai_family == AF_INET6 ? '[' + host + ']' : host) + ':' + given.data()};
}

std::filesystem::path program_folder() {
    std::error_code ignored;
    return std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path();
}

void raise_file_limit() {
    rlimit limit = {};
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
}

// Only Linux lists them there, and only there does each have a priority of its own.
void favour_main_thread() {
    const int lower = getpriority(PRIO_PROCESS, 0) + 10;
    std::error_code ignored;
    for (const auto& task : std::filesystem::directory_iterator("/proc/self/task", ignored)) {
        const auto id =
            static_cast<pid_t>(parse_number(task.path().filename().string()).value_or(getpid()));
        if (id != getpid()) setpriority(PRIO_PROCESS, static_cast<id_t>(id), lower);
    }
}

}  // namespace karst::cli
