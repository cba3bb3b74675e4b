#pragma once

#include <filesystem>
#include <karst/foliage.hpp>
#include <karst/material.hpp>
#include <map>
#include <string>
#include <utility>

namespace karst::sandbox::edit {

/// Small pictures of materials and plants, as OpenGL textures. Each is drawn when it is first asked
/// for, but only one in a frame: until then its name is 0.
class Thumbnails {
public:
    Thumbnails() = default;
    Thumbnails(const Thumbnails&) = delete;
    Thumbnails& operator=(const Thumbnails&) = delete;
    ~Thumbnails() {
        for (const auto& [key, texture] : textures_) release_(texture);
    }

    unsigned of(const Look& look);
    unsigned of(const FoliageDef& type);

    /// What the scene's files are relative to.
    std::filesystem::path folder;

private:
    template <class Draw>
    unsigned find(const std::string& key, Draw&& draw);

    std::map<std::string, unsigned> textures_;
    /// It comes with the first texture, so that an editor which draws nothing needs no OpenGL.
    void (*release_)(unsigned texture) = nullptr;
    int last_frame_ = -1;  ///< In which one was drawn.
};

}  // namespace karst::sandbox::edit
