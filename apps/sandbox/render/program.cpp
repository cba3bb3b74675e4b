#include "sandbox/render/program.hpp"

#include <array>
#include <string>

namespace karst::sandbox {
namespace {

constexpr GLsizei log_size = 2048;

/// Gives the compiler's complaints, or nothing if it has accepted the stage.
std::string attach(GLuint program, GLenum stage, const std::string& body) {
    const std::array<const char*, 3> parts = {"#version 330 core\n",
                                              stage == GL_VERTEX_SHADER
                                                  ? "#define VERTEX\n#define VARYING out\n"
                                                  : "#define FRAGMENT\n#define VARYING in\n",
                                              body.c_str()};
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, static_cast<GLsizei>(parts.size()), parts.data(), nullptr);
    glCompileShader(shader);
    GLint compiled = GL_FALSE;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    std::array<char, log_size> log = {};
    if (compiled == GL_FALSE) glGetShaderInfoLog(shader, log_size, nullptr, log.data());
    glAttachShader(program, shader);
    glDeleteShader(shader);
    return log.data();
}

}  // namespace

Result<Program> Program::compile(std::string_view name, std::string_view source,
                                 std::initializer_list<std::string_view> shared) {
    Program program;
    const GLuint linked = program.program_.name();
    std::string body;
    for (const std::string_view part : shared) body += part;
    body += source;
    std::string complaints = attach(linked, GL_VERTEX_SHADER, body);
    complaints += attach(linked, GL_FRAGMENT_SHADER, body);
    glLinkProgram(linked);
    GLint accepted = GL_FALSE;
    glGetProgramiv(linked, GL_LINK_STATUS, &accepted);
    if (accepted != GL_FALSE) return program;

    std::array<char, log_size> log = {};
    glGetProgramInfoLog(linked, log_size, nullptr, log.data());
    return Error{ErrorCode::incompatible, "the OpenGL driver refuses the " + std::string(name) +
                                              " shader: " + complaints + log.data()};
}

GLint Program::location(const char* uniform) const {
    return glGetUniformLocation(program_.name(), uniform);
}

void Program::set(const char* uniform, int value) const { glUniform1i(location(uniform), value); }

void Program::set(const char* uniform, double value) const {
    glUniform1f(location(uniform), static_cast<float>(value));
}

void Program::set(const char* uniform, const glm::vec3& value) const {
    glUniform3f(location(uniform), value.x, value.y, value.z);
}

void Program::set(const char* uniform, const glm::mat4& value) const {
    glUniformMatrix4fv(location(uniform), 1, GL_FALSE, &value[0][0]);
}

}  // namespace karst::sandbox
