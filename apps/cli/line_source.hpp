#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

namespace karst::cli {

/// Returns true once standard input can be read, or false to stop reading it. The program does its
/// other work in here, so that it needs no second thread.
using AwaitInput = std::function<bool()>;

/// Standard input, a line at a time.
class LineSource {
public:
    virtual ~LineSource() = default;

    /// None at the end of the input.
    virtual std::optional<std::string> next() = 0;
};

/// For a file or a pipe. Lines end in LF, CRLF or CR.
std::unique_ptr<LineSource> make_line_reader(AwaitInput await);
/// For a person at a terminal: with a prompt, editing and history.
std::unique_ptr<LineSource> make_line_editor(AwaitInput await);

}  // namespace karst::cli
