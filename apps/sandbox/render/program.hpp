#pragma once

#include <initializer_list>
#include <string_view>

#include <glm/mat4x4.hpp>
#include <glm/vec3.hpp>

#include <karst/result.hpp>

#include "sandbox/render/gl_object.hpp"

namespace karst::sandbox {

/// A vertex and a fragment shader, linked.
class Program {
public:
    /// `source` holds both stages, under `#ifdef VERTEX` and `#ifdef FRAGMENT`. `shared` goes
    /// before it.
    static Result<Program> compile(std::string_view name, std::string_view source,
                                   std::initializer_list<std::string_view> shared = {});

    void use() const { glUseProgram(program_.name()); }
    GLint location(const char* uniform) const;

    /// The program must be in use.
    void set(const char* uniform, int value) const;
    void set(const char* uniform, double value) const;
    void set(const char* uniform, const glm::vec3& value) const;
    void set(const char* uniform, const glm::mat4& value) const;

private:
    GlObject<GlKind::program> program_;
};

}  // namespace karst::sandbox
