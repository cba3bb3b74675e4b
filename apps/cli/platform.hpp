#pragma once

#include <cstddef>
#include <filesystem>
#include <span>
#include <string>

#include <karst/result.hpp>

// All that the program asks of the operating system beyond the standard library.
namespace karst::cli {

/// What a signal does when it comes again before the program has stopped.
enum class SecondSignal { is_ignored, ends_program };

/// Turns SIGINT, SIGTERM and SIGHUP into `stop_requested`, and a closed pipe into a failed write.
void catch_signals(SecondSignal second);
bool stop_requested();
/// Ends the program by the signal that asked it to stop, so that a shell's loop stops too.
void pass_on_signal();

/// Opens closed standard streams on nothing, lest a save or a socket take their numbers.
void fill_standard_streams();

/// Makes `file` the standard input.
Result<> read_input_from(const std::string& file);
/// Whether a person types the input and sees the output.
bool is_interactive();
bool is_log_a_terminal();
/// True as soon as `read_input` would not block; false after `seconds`, or on a signal.
bool wait_for_input(double seconds);
/// Gives the number of bytes read, which is zero at the end.
std::size_t read_input(std::span<char> buffer);

struct Listener {
    int socket = -1;
    std::string address;  ///< In numbers, with the port that it has got.
};

/// A TCP socket on HOST:PORT that never blocks. The error gives the cause only.
Result<Listener> listen_for_streams(const std::string& address);

/// The folder that holds this program's file; empty if the system does not say.
std::filesystem::path program_folder();

/// Lets the program have as many sockets as the system allows it.
void raise_file_limit();

/// Has the program's other threads give way to the main one when the cores are all busy.
void favour_main_thread();

}  // namespace karst::cli
