package example;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

@SpringBootApplication
@RestController
public class Application {
    @GetMapping(path = "/greet/{name}", produces = "text/plain")
    public String greet(@PathVariable String name) {
        return "Hello, " + name;
    }

    public static void main(String[] arguments) {
        SpringApplication.run(Application.class, arguments);
    }
}
