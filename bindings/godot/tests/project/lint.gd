extends "case.gd"


func list_warnings():
	var usual = []
	var unsafe = []
	for setting in ProjectSettings.get_property_list():
		var word = setting.name.trim_prefix("debug/gdscript/warnings/")
		if word == setting.name or setting.type != TYPE_INT:
			continue
		if word.begins_with("unsafe"):
			unsafe.append(word)
		if ProjectSettings.get_setting(setting.name) > 0:
			usual.append(word)
	print("USUAL ", " ".join(usual))
	print("UNSAFE ", " ".join(unsafe))
