#include "sandbox/render/render_target.hpp"

namespace karst::sandbox {
namespace {

void attach(GLuint buffer, GLenum attachment, GLenum format, Extent size, int samples) {
    glBindRenderbuffer(GL_RENDERBUFFER, buffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, size.width, size.height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer);
}

void copy(Extent from, Extent to, GLbitfield what = GL_COLOR_BUFFER_BIT) {
    // At a whole multiple all pixels stay alike without a filter, which a software renderer pays
    // for.
    const bool is_multiple = to.width % from.width == 0 && to.height % from.height == 0;
    glBlitFramebuffer(0, 0, from.width, from.height, 0, 0, to.width, to.height, what,
                      is_multiple ? GL_NEAREST : GL_LINEAR);
}

}  // namespace

RenderTarget::RenderTarget(Extent size, int samples) : size_(size), samples_(samples) {
    glBindFramebuffer(GL_FRAMEBUFFER, depth_copy_.name());
    attach_texture(depth_texture_.name(), GL_DEPTH_ATTACHMENT, size);
    glDrawBuffer(GL_NONE);
    glReadBuffer(GL_NONE);
    glBindFramebuffer(GL_FRAMEBUFFER, colour_copy_.name());
    attach_texture(colour_texture_.name(), GL_COLOR_ATTACHMENT0, size);
    glBindFramebuffer(GL_FRAMEBUFFER, drawn_.name());
    attach(colour_.name(), GL_COLOR_ATTACHMENT0, GL_RGBA8, size, samples);
    attach(depth_.name(), GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24, size, samples);
    if (samples == 0) return;
    glBindFramebuffer(GL_FRAMEBUFFER, resolved_.name());
    attach(resolved_colour_.name(), GL_COLOR_ATTACHMENT0, GL_RGBA8, size, 0);
}

bool RenderTarget::usable() const {
    bind();
    return glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
}

void RenderTarget::bind() const {
    glBindFramebuffer(GL_FRAMEBUFFER, drawn_.name());
    glViewport(0, 0, size_.width, size_.height);
}

void RenderTarget::bind_depth(int unit) const {
    bind_copy(depth_copy_.name(), depth_texture_.name(), GL_DEPTH_BUFFER_BIT, unit);
}

void RenderTarget::bind_colour(int unit) const {
    bind_copy(colour_copy_.name(), colour_texture_.name(), GL_COLOR_BUFFER_BIT, unit);
}

void RenderTarget::bind_copy(GLuint framebuffer, GLuint texture, GLbitfield what, int unit) const {
    glBindFramebuffer(GL_READ_FRAMEBUFFER, drawn_.name());
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    copy(size_, size_, what);
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(GL_TEXTURE_2D, texture);
    bind();
}

void RenderTarget::show(Extent window) const {
    bind_for_reading();
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    copy(size_, window);
}

Picture RenderTarget::read() const {
    bind_for_reading();
    const std::size_t row = static_cast<std::size_t>(size_.width) * 3;
    Picture picture{size_, std::vector<std::uint8_t>(row * size_.height)};
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    for (int y = 0; y < size_.height; ++y) {
        glReadPixels(0, size_.height - 1 - y, size_.width, 1, GL_RGB, GL_UNSIGNED_BYTE,
                     &picture.rgb[row * y]);
    }
    return picture;
}

void RenderTarget::bind_for_reading() const {
    glBindFramebuffer(GL_READ_FRAMEBUFFER, drawn_.name());
    if (samples_ == 0) return;
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, resolved_.name());
    copy(size_, size_);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, resolved_.name());
}

void attach_texture(GLuint texture, GLenum attachment, Extent size) {
    const bool is_depth = attachment == GL_DEPTH_ATTACHMENT;
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, is_depth ? GL_DEPTH_COMPONENT24 : GL_RGBA8, size.width,
                 size.height, 0, is_depth ? GL_DEPTH_COMPONENT : GL_RGBA, GL_UNSIGNED_BYTE,
                 nullptr);
    for (const GLenum filter : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER})
        glTexParameteri(GL_TEXTURE_2D, filter, GL_NEAREST);
    glFramebufferTexture2D(GL_FRAMEBUFFER, attachment, GL_TEXTURE_2D, texture, 0);
}

}  // namespace karst::sandbox
