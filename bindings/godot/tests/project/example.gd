extends "case.gd"
## Plays the example, whose characters are replicated, each under its own peer's authority.

var game: Node
var heard = {}


func open():
	name = "Test"
	game = load("res://main.tscn").instantiate()
	add_child(game)
	world = game.get_node("World")


@rpc("any_peer", "reliable")
func tell(what, value):
	heard[what] = value


func press(action):
	Input.parse_input_event(made(InputEventAction.new(), {"action": action, "pressed": true}))
	await frames(2)
	Input.parse_input_event(made(InputEventAction.new(), {"action": action}))


func host():
	open()
	game.port = 0
	game.get_node("Menu/Host").pressed.emit()
	var events = []
	world.edited.connect(func(event): events.append(event))
	print("PORT ", multiplayer.multiplayer_peer.host.get_local_port())
	await until(func(): return heard.has("played"), "the guest has played", 90)
	var guest = game.get_node("Players/%d" % multiplayer.get_peers()[0])
	check(events.size() > 3, events)
	check(events.all(func(it): return it.digger == guest.digger), "all edits are the guest's")
	var creature = game.get_node("Creature")
	var own = game.get_node("Players/1")
	await until(func(): return creature.position.distance_to(own.position) < 4, "it has come")
	tell.rpc("hash", world.hash())
	print("HASH ", world.hash())
	await until(func(): return multiplayer.get_peers().is_empty(), "the guest has left")


func join():
	open()
	game.port = int(arguments[2])
	game.get_node("Menu/Join").pressed.emit()
	await world.joined
	var player = game.get_node("Players/%d" % multiplayer.get_unique_id())
	await until(player.is_on_floor, "the player stands")
	var began = player.position
	player.rotation.y = PI
	player.get_node("Camera").rotation.x = -0.5
	Input.action_press("forward")
	Input.action_press("dig")
	await until(func(): return player.position.y < began.y - 4, "they have dug their way down")
	Input.action_release("forward")
	Input.action_release("dig")
	await frames(20)
	var before = world.hash()
	await press("grenade")
	await press("smoke")
	await until(func(): return world.hash() != before, "the grenade has gone off")
	await until(func(): return not world.get_clouds().is_empty(), "there is smoke")
	tell.rpc("played", true)
	await until(func(): return world.hash() == heard.get("hash"), "the hashes are equal")
	print("HASH ", world.hash())
	multiplayer.multiplayer_peer.close()
	game.free()
