package prfruntime.layer.web;

import prfruntime.layer.Accessor;

/** All the methods of the Servlet API that the runtime calls. */
final class ServletApi {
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

    private ServletApi() {}
}
