package prfruntime.layer;

import java.lang.reflect.Method;

/**
 * A getter of a standard API. A probe calls no other method of the application's requests or connections.
 * It is found by name, because the runtime's class loader does not see the API.
 */
public final class Accessor extends ClassValue<Method> {
    private final String apiSuffix;
    private final String name;
    private final Class<?>[] parameters;

    /** {@code apiSuffix} is the end of the declaring type's name, so that it fits javax and jakarta alike. */
    public Accessor(String apiSuffix, String name, Class<?>... parameters) {
        this.apiSuffix = apiSuffix;
        this.name = name;
        this.parameters = parameters;
    }

    /** Gives null if the object is null or lacks this getter, or if the getter fails. */
    public Object of(Object object, Object... arguments) {
        try {
            Method method = object == null ? null : get(object.getClass());
            return method == null ? null : method.invoke(object, arguments);
        } catch (ReflectiveOperationException | RuntimeException | LinkageError failed) {
            return null;
        }
    }

    @Override
    protected Method computeValue(Class<?> type) {
        // A mock would count the call, and fail the test that verifies it.
        Class<?> api = type.getName().contains("$MockitoMock$") ? null : findApi(type);
        try {
            return api == null ? null : api.getMethod(name, parameters);
        } catch (NoSuchMethodException ofLaterVersion) {
            return null;
        }
    }

    private Class<?> findApi(Class<?> type) {
        if (type == null || type.getName().endsWith(apiSuffix)) {
            return type;
        }
        for (Class<?> each : type.getInterfaces()) {
            Class<?> api = findApi(each);
            if (api != null) {
                return api;
            }
        }
        return findApi(type.getSuperclass());
    }
}
