#pragma once

#include "engine/instance.hpp"

namespace karst::godot {

/// Signals that wait for the end of a frame's work, since a handler may do anything, such as
/// freeing the world.
class Signals {
public:
    void add(const Instance& sender, const char* name,
             std::initializer_list<gd::Variant> arguments) {
        if (!sender.self().has_connections(name)) return;
        gd::Array all = gd::array_of(arguments);
        all.push_front(gd::StringName(name));
        waiting_.emplace_back(sender.self().id(), std::move(all));
    }

    void emit() const {
        for (const auto& [id, arguments] : waiting_) {
            if (const auto sender = gd::object_of<gd::Object>(id))
                sender.callv("emit_signal", arguments);
        }
    }

private:
    std::vector<std::pair<std::uint64_t, gd::Array>> waiting_;
};

}  // namespace karst::godot
