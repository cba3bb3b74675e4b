#pragma once

#include <cstddef>
#include <span>

#include <epoxy/gl.h>

namespace karst::sandbox {

/// Binds the buffer, and fills it.
template <class Item>
void upload(GLenum target, GLuint buffer, std::span<const Item> items) {
    glBindBuffer(target, buffer);
    glBufferData(target, static_cast<GLsizeiptr>(items.size_bytes()), items.data(), GL_STATIC_DRAW);
}

/// Has an attribute read a member of each `Item` in the bound buffer.
template <class Item>
void describe(GLuint attribute, GLint count, GLenum type, std::size_t offset) {
    glEnableVertexAttribArray(attribute);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes the offset as a pointer.
    const auto* pointer = reinterpret_cast<const void*>(offset);
    glVertexAttribPointer(attribute, count, type, type != GL_FLOAT, sizeof(Item), pointer);
}

}  // namespace karst::sandbox
