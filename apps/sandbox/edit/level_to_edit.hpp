#pragma once

#include <filesystem>
#include <karst/scene.hpp>

namespace karst::sandbox {

/// What the editor is opened on.
struct LevelToEdit {
    enum class Origin {
        scene,     ///< One that was read, from `file` or from the program.
        blank,     ///< It is new, and the user has named `file` for it.
        untitled,  ///< It is new, and its first save asks for a name.
    };

    Scene scene;
    std::filesystem::path file;  ///< That its paths are relative to. It need not exist.
    Origin origin = Origin::scene;
};

}  // namespace karst::sandbox
