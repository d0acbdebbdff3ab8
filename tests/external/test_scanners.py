"""Class scanners find in a traced program what they find in the original, and no class of the runtime."""

import pytest
from harness import (
    EVERYTHING,
    calls,
    class_path,
    compile_sources,
    default_jdk,
    instrument,
    make_jar,
    maven_jars,
)

CLOCK = "package shop; public class Clock implements Runnable { public void run() {} }"
CDI = """package shop;
import EE.enterprise.inject.se.*;
public class Main {
    @EE.inject.Inject Runnable clock;
    public static void main(String[] arguments) {
        try (SeContainer container = SeContainerInitializer.newInstance().initialize()) {
            container.select(Main.class).get().clock.run();
            container.getBeanManager().getBeans(Object.class).stream()
                .map(bean -> bean.getBeanClass().getName()).sorted().forEach(System.out::println);
        }
    }
}"""
SPRING = """package shop;
import org.springframework.context.annotation.*;
public class Main {
    public static void main(String[] arguments) {
        AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext();
        ClassPathBeanDefinitionScanner scanner = new ClassPathBeanDefinitionScanner(context);
        scanner.addIncludeFilter((reader, factory) ->
            reader.getClassMetadata().getClassName().matches("shop.*|.*prf.*"));
        scanner.scan("shop", "prfruntime");
        context.refresh();
        context.getBean(Runnable.class).run();
        java.util.stream.Stream.of(context.getBeanDefinitionNames()).sorted().forEach(System.out::println);
    }
}"""
JUNIT = """package shop;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.core.*;
public class Main {
    @org.junit.jupiter.api.Test void ticks() { new Clock().run(); }
    public static void main(String[] arguments) throws Exception {
        java.net.URI root = Main.class.getProtectionDomain().getCodeSource().getLocation().toURI();
        LauncherFactory.create().execute(
            LauncherDiscoveryRequestBuilder.request()
                .selectors(DiscoverySelectors.selectClasspathRoots(java.util.Set.of(java.nio.file.Path.of(root))))
                .build(),
            new org.junit.platform.launcher.TestExecutionListener() {
                public void executionStarted(org.junit.platform.launcher.TestIdentifier test) {
                    System.out.println(test.getDisplayName());
                }
            });
    }
}"""
SCANNERS = {
    "weld-jakarta": (CDI.replace("EE", "jakarta"), "org.jboss.weld.se:weld-se-shaded:5.1.6.Final"),
    "weld-javax": (CDI.replace("EE", "javax"), "org.jboss.weld.se:weld-se-shaded:3.1.9.Final"),
    "spring": (SPRING, "org.springframework:spring-context:5.3.39"),
    "junit": (JUNIT, "org.junit.platform:junit-platform-console-standalone:1.14.2"),
}


@pytest.mark.parametrize("scanner", SCANNERS)
def test_a_scanner_sees_only_the_application(tmp_path, scanner):
    main, coordinates = SCANNERS[scanner]
    libraries = maven_jars("--with-dependencies", coordinates)
    classes = compile_sources(
        tmp_path, {"shop/Clock": CLOCK, "shop/Main": main}, release=11, libraries=libraries
    )
    (classes / "META-INF").mkdir()
    (classes / "META-INF/beans.xml").write_text('<beans version="2.0" bean-discovery-mode="all"/>')
    # Spring finds a package in a JAR only by its folder's entry.
    entries = {"shop/": b"", **{str(f.relative_to(classes)): f.read_bytes() for f in classes.rglob("*.*")}}

    def scan(application):
        path = class_path(application, *libraries)
        return default_jdk().java("-XX:TieredStopAtLevel=1", "-cp", path, "shop.Main", cwd=tmp_path).stdout

    found = scan(classes)
    assert "main" in found.lower()
    for source, out in (classes, "out"), (make_jar(tmp_path / "in.jar", entries), "out.jar"):
        instrument(source, tmp_path / out, EVERYTHING)
        assert scan(out) == found
        assert calls(tmp_path)["shop.Clock.run()"] == (1, 0)
