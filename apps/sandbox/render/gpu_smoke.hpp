#pragma once

#include "sandbox/render/program.hpp"
#include "sandbox/render/quality.hpp"
#include "sandbox/render/render_target.hpp"
#include "sandbox/render/shaders.hpp"
#include "sandbox/render/smoke_atlas.hpp"
#include "sandbox/render/smoke_shadow.hpp"
#include "sandbox/render/view.hpp"

namespace karst::sandbox {

/// Ray-marches smoke at a lower resolution, and lays it over what a canvas shows.
class GpuSmoke {
public:
    static Result<GpuSmoke> create(const Quality& quality);

    /// Uploads what has changed, and draws the clouds into `shadow`. Call it before `draw`.
    void cast(const SmokeFrame& frame, const Pass& lit, SmokeShadow& shadow);
    const Program& program() const { return march_; }
    /// `program` must be in use, with its light set. Blending must be for premultiplied colours.
    void draw(const SmokeFrame& frame, const View& view, const RenderTarget& canvas);

private:
    GpuSmoke(const Quality& quality, Program march, Program blend);

    void begin_marching(Extent canvas);
    void set_depth(const Program& program, const View& view) const;
    void set_density(const Program& program, const SmokeFrame& frame) const;
    void set_clouds(const Program& program, std::span<const CloudFrame* const> clouds,
                    WorldPos origin) const;
    /// Those with smoke in them whose bounds pass the test.
    std::vector<const CloudFrame*> clouds_where(
        const SmokeFrame& frame, const std::function<bool(const Sphere&)>& counts) const;

    Quality quality_;
    Program march_, blend_;
    SmokeAtlas atlas_;
    Extent marched_size_;
    GlObject<GlKind::texture> billows_, marched_;
    GlObject<GlKind::framebuffer> framebuffer_;
    GlObject<GlKind::vertex_array> no_vertices_;
};

}  // namespace karst::sandbox
