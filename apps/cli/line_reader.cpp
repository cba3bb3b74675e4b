#include <array>
#include <utility>

#include "cli/line_source.hpp"
#include "cli/platform.hpp"
#include "console/console.hpp"

namespace karst::cli {
namespace {

class LineReader final : public LineSource {
public:
    explicit LineReader(AwaitInput await) : await_(std::move(await)) {}

    std::optional<std::string> next() override {
        std::string line;
        while (!ended_) {
            if (unread_.empty()) {
                // Half a line must not run as if it were the whole command.
                if (!await_()) return std::nullopt;
                unread_ = {buffer_.data(), read_input(buffer_)};
                ended_ = unread_.empty();
                continue;
            }
            const char letter = unread_.front();
            unread_.remove_prefix(1);
            if (std::exchange(previous_, letter) == '\r' && letter == '\n') continue;
            if (letter == '\n' || letter == '\r') return line;
            // One byte past the limit is enough for the console to refuse the line.
            if (line.size() <= console::max_line_bytes) line += letter;
        }
        if (line.empty()) return std::nullopt;
        return line;
    }

private:
    AwaitInput await_;
    std::array<char, 4096> buffer_{};
    std::string_view unread_;
    char previous_ = 0;
    bool ended_ = false;
};

}  // namespace

std::unique_ptr<LineSource> make_line_reader(AwaitInput await) {
    return std::make_unique<LineReader>(std::move(await));
}

}  // namespace karst::cli
