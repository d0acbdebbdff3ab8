package prfruntime.layer;

import java.lang.reflect.Method;

/**
 * A getter of a standard API. A probe calls no other method of the application's requests or connections.
 * They are found by name, because the runtime's class loader does not see the API.
 */
final class Accessor extends ClassValue<Method> {
    private static final String REQUEST = ".servlet.http.HttpServletRequest";

    static final Accessor HTTP_METHOD = new Accessor(REQUEST, "getMethod");
    static final Accessor URI = new Accessor(REQUEST, "getRequestURI");
    static final Accessor CONTEXT = new Accessor(REQUEST, "getServletContext");
    static final Accessor MAPPING = new Accessor(REQUEST, "getHttpServletMapping");
    static final Accessor DISPATCHER_TYPE = new Accessor(REQUEST, "getDispatcherType");
    static final Accessor IS_ASYNC = new Accessor(REQUEST, "isAsyncStarted");
    static final Accessor HEADER = new Accessor(REQUEST, "getHeader", String.class);
    static final Accessor CONTEXT_PATH = new Accessor(".servlet.ServletContext", "getContextPath");
    static final Accessor PATTERN = new Accessor(".servlet.http.HttpServletMapping", "getPattern");
    static final Accessor STATUS = new Accessor(".servlet.http.HttpServletResponse", "getStatus");
    static final Accessor CONNECTION = new Accessor("java.sql.Statement", "getConnection");
    static final Accessor METADATA = new Accessor("java.sql.Connection", "getMetaData");
    static final Accessor PRODUCT = new Accessor("java.sql.DatabaseMetaData", "getDatabaseProductName");

    private final String apiSuffix;
    private final String name;
    private final Class<?>[] parameters;

    private Accessor(String apiSuffix, String name, Class<?>... parameters) {
        this.apiSuffix = apiSuffix;
        this.name = name;
        this.parameters = parameters;
    }

    /** Null if the object is null or lacks this getter, or if the getter fails. */
    Object of(Object object, Object... arguments) {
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
