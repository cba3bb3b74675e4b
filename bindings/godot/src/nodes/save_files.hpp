#pragma once

#include <memory>

#include "engine/instance.hpp"

// What the add-on keeps under user://.
namespace karst::godot {

struct OpenSave {
    std::unique_ptr<Storage> storage;
    std::string path;  ///< As Godot writes it.
};

/// Opens the save of a KarstWorld.
Result<OpenSave> open_save(const Instance& world);

/// Random text that is made once for this game on this machine.
std::string player_secret();

}  // namespace karst::godot
