extends "case.gd"


func spawn(title, action = &""):
	var body = made(CharacterBody3D.new(), {"name": title})
	var digger = made(KarstDigger.new(), {"supply": KarstSupply.new(), "dig_action": action}, body)
	add_child(body)
	return digger


func one_player_keeps_an_id_through_renames_and_respawns():
	start([flat()])
	var digger = spawn("Player")
	var id = digger.get_player_id()
	ok(digger.set_supply_left(7))
	for i in 3:
		digger.get_parent().queue_free()
		digger = spawn("Player")
		check(digger.get_player_id() == id, "the id after a respawn in one frame")
		await frames(2)
		check(digger.get_supply_left() == 7, "the supply after it")
	digger.get_parent().free()
	world.free()
	start([flat()])
	digger = spawn("Hero")
	check(digger.get_player_id() == id and digger.get_supply_left() == 7, "under another name")


func several_players_are_told_apart():
	start([flat()])
	var all = [spawn("One", &"ui_left"), spawn("Two", &"ui_right"), spawn("Ann"), spawn("Bob")]
	var supplies = func(): return all.map(func(it): return roundi(it.get_supply_left()))
	for i in all.size():
		ok(all[i].set_supply_left(i + 1))
	check(supplies.call() == [1, 2, 3, 4], supplies.call())
	all[0].get_parent().queue_free()
	all[1].get_parent().queue_free()
	all.append(spawn("Cy"))
	check(all[4].get_supply_left() == 0, "a new NPC takes no person's place")
	all[1] = spawn("Two", &"ui_right")
	all[0] = spawn("One", &"ui_left")
	await frames(2)
	check(supplies.call() == [1, 2, 3, 4, 0], supplies.call())
	for digger in all:
		digger.get_parent().free()
	world.free()
	start([flat()])
	all.assign([spawn("Bob"), spawn("Ann"), spawn("R", &"ui_right"), spawn("L", &"ui_left")])
	check(supplies.call() == [4, 3, 2, 1], supplies.call())
