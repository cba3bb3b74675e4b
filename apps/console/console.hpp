#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "game/session.hpp"

namespace karst::console {

inline constexpr std::size_t max_line_bytes = 65536;

struct Command;

enum class Format { text, json };

struct Answer {
    bool ok = true;
    std::string text;  ///< With no newline at its end. As JSON it is one line.
};

/// The one command language of all the programs.
class Console {
public:
    /// For a command whose arguments are all finite numbers.
    using NumberCommand = std::function<Result<>(std::span<const double> arguments)>;

    Console(game::Session& session, Format format);
    ~Console();

    /// Adds a program's own command. `usage` is its name and arguments, as in "look DX DY DZ".
    void add(std::string_view usage, std::string_view help, NumberCommand command);
    /// It takes the place of a command of the same name.
    void add(Command command);

    /// Runs one line. A blank line or a comment has no answer.
    std::optional<Answer> run(std::string_view line);
    /// What the last word of an unfinished line may become, in alphabetical order.
    std::vector<std::string> complete(std::string_view line) const;

    bool quit_requested() const;

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

}  // namespace karst::console
