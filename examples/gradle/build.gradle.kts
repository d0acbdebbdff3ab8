// gradle runTraced && prftrace report
plugins {
    java
}

repositories {
    mavenCentral()
}

dependencies {
    implementation("org.apache.commons:commons-collections4:4.4")
}

tasks.compileJava {
    options.release = 11
    options.compilerArgs.addAll(listOf("-Xlint:all", "-Werror"))
}

val tracedJar = tasks.register<Exec>("tracedJar") {
    description = "Adds trace probes to the JAR."
    val jar = tasks.jar.flatMap { it.archiveFile }
    val rules = layout.projectDirectory.file("userprf.cfg")
    val libraries = files(configurations.runtimeClasspath)
    val traced = layout.buildDirectory.file("libs/${project.name}-traced.jar")

    inputs.files(jar, rules)
    inputs.files(libraries).withNormalizer(ClasspathNormalizer::class)
    inputs.property("tool", providers.exec { commandLine("prfinstrument", "--version") }.standardOutput.asText)
    outputs.file(traced)

    executable = "prfinstrument"
    argumentProviders.add(CommandLineArgumentProvider {
        listOf("${jar.get()}", "${traced.get()}", "-c", "$rules", "--strict", "--classpath", libraries.asPath)
    })
}

tasks.register<JavaExec>("runTraced") {
    classpath = files(tracedJar, configurations.runtimeClasspath)
    mainClass = "example.Main"
}
