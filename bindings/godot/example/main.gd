extends Node3D
## Hosts or joins, spawns the players, and pays them for gold. Karst needs no code for the rest.

const Player := preload("player.gd")
const Grenade := preload("grenade.gd")
const PLAYER := preload("player.tscn")

@export var port := 7777

@onready var _world: KarstWorld = %World
@onready var _players: Node = %Players
@onready var _address: LineEdit = %Address
@onready var _status: Label = %Status


func _ready() -> void:
	_players.child_entered_tree.connect(_on_player_entered)
	multiplayer.peer_connected.connect(_add_player)
	multiplayer.peer_disconnected.connect(_remove_player)
	multiplayer.connection_failed.connect(_play_alone)
	multiplayer.server_disconnected.connect(_play_alone)
	_add_player(1)


func host() -> void:
	var peer := ENetMultiplayerPeer.new()
	if multiplayer.multiplayer_peer is ENetMultiplayerPeer or peer.create_server(port) != OK:
		_status.text = "Cannot host on port %d" % port
		return
	multiplayer.multiplayer_peer = peer
	_status.text = "Hosting on port %d" % port


func join() -> void:
	var peer := ENetMultiplayerPeer.new()
	if peer.create_client(_address.text.strip_edges(), port) != OK:
		_status.text = "Cannot reach that address"
		return
	for player in _players.get_children():
		player.free()
	multiplayer.multiplayer_peer = peer
	_status.text = "Joining"
	await _world.joined
	_status.text = "Joined"


func _play_alone() -> void:
	multiplayer.multiplayer_peer = OfflineMultiplayerPeer.new()
	get_tree().reload_current_scene.call_deferred()


func _add_player(peer: int) -> void:
	if multiplayer.is_server():
		var player := PLAYER.instantiate()
		player.name = str(peer)
		_players.add_child(player)


func _remove_player(peer: int) -> void:
	if multiplayer.is_server() and _players.has_node(str(peer)):
		_players.get_node(str(peer)).queue_free()


func _on_player_entered(node: Node) -> void:
	var player := node as Player
	await player.ready
	player.threw.connect(_throw.bind(player))
	player.digger.dug.connect(_pay.bind(player, 1))
	player.digger.built.connect(_pay.bind(player, -1))


func _pay(material: String, voxels: int, player: Player, factor: int) -> void:
	if material != "gold" or not multiplayer.is_server():
		return
	var key := "gold/" + player.digger.get_player_id()
	var stored: Variant = _world.get_data(key).get("value")
	var gold: int = stored if stored else 0
	gold += voxels * factor
	_world.set_data(key, gold)
	_show_gold.rpc_id(player.get_multiplayer_authority(), gold)


@rpc("call_local", "reliable")
func _show_gold(gold: int) -> void:
	_status.text = "Gold: %d" % gold


func _throw(from: Vector3, aim: Vector3, is_smoke: bool, player: Player) -> void:
	var grenade := Grenade.new()
	grenade.position = from + aim
	grenade.linear_velocity = aim * 12.0
	add_child(grenade)
	if not multiplayer.is_server():
		return
	await grenade.went_off
	if is_smoke:
		_world.add_smoke(grenade.position + Vector3.UP * 0.3)
	elif is_instance_valid(player):
		_world.explode(grenade.position, 2.5, {"digger": player.digger})
