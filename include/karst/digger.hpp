#pragma once

#include <memory>
#include <string>

#include <karst/edit.hpp>
#include <karst/result.hpp>

namespace karst {

namespace detail {
struct WorldParts;
}

enum class Tool { dig, build };

struct DiggerDef {
    double reach = 6;  ///< Metres from the eye, above 0.
};

struct ToolRequest {
    Tool tool = Tool::dig;
    Vec3 aim = {0, 0, -1};  ///< From the eye, of any length above 0.
    std::string material;   ///< To build with. Empty: the material aimed at.
};

/// A player's tool, on the authority. It finds what the player aims at, and edits under the
/// player's rules. World::add_digger makes one; it must go before its world does.
class Digger {
public:
    Digger(Digger&& other) noexcept;
    Digger& operator=(Digger&& other) noexcept;
    ~Digger();

    AuthorId author() const;

    /// Says where the player is. No player's edit puts rock into the body.
    Result<> place(const Capsule& body, WorldPos eye);

    /// The error of a refusal says which rule stood in the way.
    Result<EditResult> use(const ToolRequest& request);

private:
    friend class World;
    friend class Server;
    Digger(detail::WorldParts& world, AuthorId author) : world_(&world), author_(author) {}

    detail::WorldParts* world_;
    AuthorId author_;
};

}  // namespace karst
