#pragma once

#include <utility>

#include <epoxy/gl.h>

namespace karst::sandbox {

enum class GlKind { buffer, vertex_array, texture, framebuffer, renderbuffer, program, query };

/// Owns one OpenGL object. It must go before its context does.
template <GlKind Kind>
class GlObject {
public:
    GlObject() {
        if constexpr (Kind == GlKind::buffer) glGenBuffers(1, &name_);
        if constexpr (Kind == GlKind::vertex_array) glGenVertexArrays(1, &name_);
        if constexpr (Kind == GlKind::texture) glGenTextures(1, &name_);
        if constexpr (Kind == GlKind::framebuffer) glGenFramebuffers(1, &name_);
        if constexpr (Kind == GlKind::renderbuffer) glGenRenderbuffers(1, &name_);
        if constexpr (Kind == GlKind::program) name_ = glCreateProgram();
        if constexpr (Kind == GlKind::query) glGenQueries(1, &name_);
    }
    GlObject(GlObject&& other) noexcept : name_(std::exchange(other.name_, 0)) {}
    GlObject& operator=(GlObject&& other) noexcept {
        std::swap(name_, other.name_);
        return *this;
    }
    ~GlObject() {
        if (name_ == 0) return;
        if constexpr (Kind == GlKind::buffer) glDeleteBuffers(1, &name_);
        if constexpr (Kind == GlKind::vertex_array) glDeleteVertexArrays(1, &name_);
        if constexpr (Kind == GlKind::texture) glDeleteTextures(1, &name_);
        if constexpr (Kind == GlKind::framebuffer) glDeleteFramebuffers(1, &name_);
        if constexpr (Kind == GlKind::renderbuffer) glDeleteRenderbuffers(1, &name_);
        if constexpr (Kind == GlKind::program) glDeleteProgram(name_);
        if constexpr (Kind == GlKind::query) glDeleteQueries(1, &name_);
    }

    GLuint name() const { return name_; }

private:
    GLuint name_ = 0;
};

}  // namespace karst::sandbox
