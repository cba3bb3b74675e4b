#include "nodes/digger_node.hpp"
#include "nodes/world_node.hpp"

namespace karst::godot {
namespace {

/// Describes the events of one update.
class Announcer {
public:
    Announcer(WorldNode& node, const World& world, Signals& signals)
        : node_(node), world_(world), signals_(signals) {}

    void edits() const {
        for (const Edited& it : world_.events().edited) {
            add("edited", it.author,
                {{"volume", node_.node_of(it.volume)},
                 {"box", it.bounds},
                 {"dug", totals_of(it.dug)},
                 {"built", totals_of(it.built)},
                 {"fell", totals_of(it.fell)},
                 {"carved", totals_of(it.carved)}});
            if (const DiggerNode* const digger = node_.digger_of(it.author))
                digger->pay(it.dug, it.fell, it.built, signals_);
        }
        for (const Cue& it : world_.events().cues) {
            add("cued", it.author,
                {{"kind", word({"dig", "build", "blast"}, it.kind)},
                 {"volume", node_.node_of(it.volume)},
                 {"point", it.place},
                 {"normal", it.normal},
                 {"material", material(it.volume, it.material)}});
        }
        for (const Bounds& box : world_.events().reshaped) signals_.add(node_, "reshaped", {box});
    }

    void bodies() const {
        for (const Fragment& it : world_.events().fragments) {
            add("broke_off", it.author,
                {{"body", node_.node_of(it.id)},
                 {"volume", node_.node_of(it.parent)},
                 {"voxels", totals_of(it.amounts)},
                 {"mass", it.mass},
                 {"point", it.centre}});
        }
        for (const StressEvent& it : world_.events().stress) {
            add("stressed", it.author,
                {{"kind", word({"warning", "broke"}, it.kind)},
                 {"volume", node_.node_of(it.volume)},
                 {"point", it.place},
                 {"material", material(it.volume, it.material)},
                 {"seconds", it.seconds}});
        }
        for (const Impact& it : world_.events().impacts) {
            add("impacted", {},
                {{"body", node_.node_of(it.body)},
                 {"other", node_.node_of(it.other)},
                 {"point", it.place},
                 {"normal", it.normal},
                 {"impulse", it.impulse},
                 {"speed", it.speed},
                 {"material", material(it.body, it.material)}});
        }
    }

    void players() const {
        for (const SupplyChanged& it : world_.events().supplies) {
            if (const DiggerNode* const digger = node_.digger_of(it.author))
                signals_.add(*digger, "supply_changed", {it.supply});
        }
        for (const Teleport& it : world_.events().teleports) {
            if (node_.host() != nullptr) node_.host()->teleport(it);
            if (const DiggerNode* const digger = node_.digger_of(it.author))
                digger->teleport(it.body);
        }
    }

    void others() const {
        for (const VolumeEvent& it : world_.events().volumes) {
            if (const gd::Node volume = node_.node_of(it.volume);
                volume && it.kind == VolumeEvent::Kind::added)
                signals_.add(node_, "volume_added", {volume});
        }
        for (const SmokeEvent& it : world_.events().smoke) {
            signals_.add(
                node_, "smoke_changed",
                {it.cloud,
                 word({"idle", "expanding", "sustained", "dissipating", "finished"}, it.phase)});
        }
        for (const SaveEvent& it : world_.events().saves) {
            if (it.kind == SaveEvent::Kind::saved) {
                signals_.add(node_, "saved", {});
            } else if (it.kind == SaveEvent::Kind::layout_changed) {
                gd::print_warning("KarstWorld: " + it.message);
            } else {
                gd::print_error("KarstWorld: " + it.message);
                signals_.add(node_, "save_failed", {it.message});
            }
        }
    }

private:
    template <class Enum>
    static const char* word(std::initializer_list<const char*> words, Enum value) {
        return std::data(words)[static_cast<std::size_t>(value)];
    }

    std::string material(VolumeId id, MaterialId material) const {
        const std::optional<Volume> volume = world_.volume(id);
        return volume ? volume->material(material).name : "";
    }

    void add(const char* name, AuthorId author,
             std::initializer_list<std::pair<const char*, gd::Variant>> fields) const {
        if (!node_.self().has_connections(name)) return;
        const gd::Dictionary event = gd::dictionary_of(fields);
        event.set("digger", node_.digger_of(author));
        event.set("peer", node_.host() != nullptr ? node_.host()->peer_of(author) : 0);
        signals_.add(node_, name, {event});
    }

    WorldNode& node_;
    const World& world_;
    Signals& signals_;
};

}  // namespace

void add_event_signals(WorldNode& node, const World& world, Signals& signals) {
    const Announcer announcer(node, world, signals);
    announcer.edits();
    announcer.bodies();
    announcer.players();
    announcer.others();
}

void describe_events(ClassInfo& world) {
    using Event = gd::Dictionary;
    world.signal<Event>(
        "edited", {"event"},
        "Voxels have changed, on the server or in a game of one. It has the amounts of "
        "[method dig], a [code]volume[/code] and a [code]box[/code]. Every event has the "
        "[code]digger[/code] that caused it, or null, and the [code]peer[/code] of a remote "
        "player, or 0.");
    world.signal<Event>(
        "cued", {"event"},
        "It is time for an effect, on every machine. It has a [code]kind[/code] (dig, build or "
        "blast), [code]volume[/code], [code]point[/code], [code]normal[/code] and "
        "[code]material[/code].");
    world.signal<Bounds>("reshaped", {"box"}, "Walkable ground has changed there.");
    world.signal<Event>(
        "broke_off", {"event"},
        "Rock has come loose. It has its [code]body[/code] or null, [code]volume[/code], "
        "[code]voxels[/code], [code]mass[/code] and [code]point[/code].");
    world.signal<Event>(
        "stressed", {"event"},
        "Overloaded rock is giving way. It has a [code]kind[/code] (warning or broke), "
        "[code]volume[/code], [code]point[/code], [code]material[/code] and the "
        "[code]seconds[/code] left.");
    world.signal<Event>(
        "impacted", {"event"},
        "A [code]body[/code] has hit an [code]other[/code]. It has a [code]point[/code], "
        "[code]normal[/code], [code]impulse[/code], [code]speed[/code] and [code]material[/code].");
    world.signal<gd::Node>("volume_added", {"volume"},
                           "A volume or a fragment has come into the world.");
    world.signal<CloudId, std::string>(
        "smoke_changed", {"cloud", "phase"},
        "A cloud is now idle, expanding, sustained, dissipating or finished.");
    world.signal("saved", {}, "The edits so far would survive a power cut.");
    world.signal<std::string>("save_failed", {"message"},
                              "The save needs attention. The edits are still in memory.");
    world.signal<int>("player_joined", {"peer"}, "On the server: a peer's world has joined.");
    world.signal<int>("player_left", {"peer"}, "On the server: it has left.");
    world.signal("joined", {},
                 "On a client: the server's ground around the player is here, and is shown.");
    world.signal<std::string>("left", {"reason"},
                              "On a client: the connection to the server's world has ended.");
}

}  // namespace karst::godot
