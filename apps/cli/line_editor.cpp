#include <clocale>
#include <cstdio>
#include <cwchar>
#include <utility>

#include <histedit.h>

#include "cli/line_source.hpp"
#include "cli/platform.hpp"

namespace karst::cli {
namespace {

constexpr int remembered_lines = 1000;

class LineEditor final : public LineSource {
public:
    explicit LineEditor(AwaitInput await) : await_(std::move(await)) {
        HistEvent event{};
        history(history_.get(), &event, H_SETSIZE, remembered_lines);
        history(history_.get(), &event, H_SETUNIQUE, 1);
        el_set(editor_.get(), EL_EDITOR, "emacs");
        el_set(editor_.get(), EL_HIST, history, history_.get());
        el_set(editor_.get(), EL_PROMPT, prompt);
        el_set(editor_.get(), EL_CLIENTDATA, this);
        el_set(editor_.get(), EL_GETCFN, read_letter);
    }

    std::optional<std::string> next() override {
        int count = 0;
        const char* line = el_gets(editor_.get(), &count);
        if (line == nullptr || count <= 0 || stopped_) {
            std::fputc('\n', stdout);
            return std::nullopt;
        }
        HistEvent event{};
        if (count > 1) history(history_.get(), &event, H_ENTER, line);
        return line;
    }

private:
    static const char* prompt(EditLine* /*editor*/) { return "karst> "; }

    /// Takes the place of libedit's own blocking read. Gives 1, or 0 at the end of the input.
    static int read_letter(EditLine* editor, wchar_t* letter) {
        void* data = nullptr;
        el_get(editor, EL_CLIENTDATA, &data);
        auto& self = *static_cast<LineEditor*>(data);
        constexpr auto invalid = static_cast<std::size_t>(-1);
        constexpr auto incomplete = static_cast<std::size_t>(-2);
        std::mbstate_t state{};
        for (char byte = 0; self.await_() && read_input({&byte, 1}) == 1;) {
            const std::size_t used = std::mbrtowc(letter, &byte, 1, &state);
            if (used == invalid) {
                state = {};
            } else if (used != incomplete) {
                return 1;
            }
        }
        self.stopped_ = true;
        *letter = L'\0';
        return 0;
    }

    AwaitInput await_;
    std::unique_ptr<History, void (*)(History*)> history_{history_init(), history_end};
    std::unique_ptr<EditLine, void (*)(EditLine*)> editor_{el_init("karst", stdin, stdout, stderr),
                                                           el_end};
    bool stopped_ = false;
};

}  // namespace

std::unique_ptr<LineSource> make_line_editor(AwaitInput await) {
    // Only the encoding: numbers keep their decimal point.
    std::setlocale(LC_CTYPE, "");
    return std::make_unique<LineEditor>(std::move(await));
}

}  // namespace karst::cli
