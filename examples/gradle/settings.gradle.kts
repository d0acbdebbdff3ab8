rootProject.name = "words"
