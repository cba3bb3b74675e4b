#pragma once

#include "sandbox/render/program.hpp"
#include "sandbox/render/quality.hpp"
#include "sandbox/render/render_target.hpp"
#include "sandbox/render/smoke_atlas.hpp"
#include "sandbox/render/view.hpp"

namespace karst::sandbox {

/// Ray-marches smoke at a lower resolution, and lays it over what a canvas shows.
class GpuSmoke {
public:
    static Result<GpuSmoke> create(const Quality& quality);

    const Program& program() const { return march_; }
    /// `program` must be in use, with its light set. Blending must be for premultiplied colours.
    void draw(const SmokeFrame& frame, const View& view, const RenderTarget& canvas);

private:
    GpuSmoke(const Quality& quality, Program march, Program blend);

    void begin_marching(Extent canvas);
    void set_depth(const Program& program, const View& view) const;
    void set_clouds(std::span<const CloudFrame* const> clouds, const View& view) const;

    Quality quality_;
    Program march_, blend_;
    SmokeAtlas atlas_;
    Extent marched_size_;
    GlObject<GlKind::texture> billows_, marched_;
    GlObject<GlKind::framebuffer> framebuffer_;
    GlObject<GlKind::vertex_array> no_vertices_;
};

}  // namespace karst::sandbox
