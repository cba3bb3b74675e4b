extends SceneTree
## Runs a case that has no scene: godot --script run.gd -- METHOD SCRIPT


func _initialize():
	root.add_child(load(OS.get_cmdline_user_args()[1]).new())
