#pragma once

#include <array>
#include <optional>

#include "sandbox/play/play_mode.hpp"

namespace karst::sandbox {

/// Scenes, hosting and joining, the picture, the keys and the debug views.
class Menu {
public:
    struct Wish {
        enum class Kind { stay, resume, edit, reset, quit, open, default_keys };
        Kind kind = Kind::stay;
        /// To open.
        Options options = {};
        SceneChoice choice = {};
    };

    /// Looks for scenes again.
    void open();
    Wish draw(const SessionSettings& launch, PlayMode& play, Controls& controls);

private:
    using Field = std::array<char, 256>;

    void list_scenes(const SessionSettings& launch, Wish& wish) const;
    void offer_network(const SessionSettings& launch, Wish& wish);

    std::vector<std::pair<SceneChoice, std::string>> scenes_;  ///< Each with what it is about.
    int page_ = 0;
    Field listen_ = {"127.0.0.1:7770"}, join_ = {"127.0.0.1:7770"}, password_ = {};
    bool is_open_ = false;
    int lag_milliseconds_ = 0, loss_percent_ = 0;
};

}  // namespace karst::sandbox
