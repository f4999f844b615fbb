package dev.scsoutbox.internal.actuator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.beans.BeanWrapper;
import org.springframework.beans.PropertyAccessorFactory;
import org.springframework.boot.actuate.endpoint.Access;
import org.springframework.boot.actuate.endpoint.EndpointAccessResolver;
import org.springframework.boot.actuate.endpoint.EndpointId;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.boot.actuate.endpoint.web.PathMappedEndpoints;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;
import org.springframework.boot.actuate.endpoint.web.annotation.WebEndpoint;
import org.springframework.core.io.ClassPathResource;
import org.springframework.core.io.Resource;
import org.springframework.util.MimeType;
import org.springframework.util.StringUtils;
import org.springframework.web.context.request.RequestAttributes;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.util.HtmlUtils;

/** Serves the page, which does everything through the endpoint {@code outbox}. Its links are relative, so any prefix works. */
@WebEndpoint(id = OutboxPageEndpoint.ID, defaultAccess = Access.READ_ONLY)
class OutboxPageEndpoint {

    static final String ID = "outboxui";

    /** The content types of the page's files, by file extension. */
    private static final Map<String, MimeType> ASSETS =
            Map.of("css", MimeType.valueOf("text/css"), "js", MimeType.valueOf("text/javascript;charset=UTF-8"));

    private final Supplier<PathMappedEndpoints> paths;
    private final Supplier<EndpointAccessResolver> access;

    OutboxPageEndpoint(Supplier<PathMappedEndpoints> paths, Supplier<EndpointAccessResolver> access) {
        this.paths = paths;
        this.access = access;
    }

    @ReadOperation(produces = "text/html;charset=UTF-8")
    String page() throws IOException {
        String own = requireNonNull(paths.get().getRootPath(EndpointId.of(ID)));
        String endpoint = paths.get().getRootPath(EndpointId.of(OutboxEndpoint.ID));
        String base = "./" + "../".repeat(StringUtils.countOccurrencesOf(own, "/"));
        Map<String, String> values = new HashMap<>(csrf());
        values.put("assets", base + own);
        values.put("endpoint", endpoint != null ? base + endpoint : "");
        values.put(
                "writable",
                ""
                        + (access.get().accessFor(EndpointId.of(OutboxEndpoint.ID), Access.READ_ONLY)
                                == Access.UNRESTRICTED));
        return Pattern.compile("\\{\\{(\\w+)}}")
                .matcher(resource("page.html").getContentAsString(UTF_8))
                .replaceAll(
                        name -> Matcher.quoteReplacement(HtmlUtils.htmlEscape(values.getOrDefault(name.group(1), ""))));
    }

    @ReadOperation(produces = {"text/css", "text/javascript"})
    WebEndpointResponse<Resource> asset(@Selector String name) {
        MimeType type = name.matches("[a-z]+\\.[a-z]+") ? ASSETS.get(StringUtils.getFilenameExtension(name)) : null;
        return type != null && resource(name).exists()
                ? new WebEndpointResponse<>(resource(name), type)
                : new WebEndpointResponse<>(WebEndpointResponse.STATUS_NOT_FOUND);
    }

    /**
     * Returns the CSRF token that Spring Security leaves in the request. The token's properties are read by name,
     * because Spring Security is an optional dependency.
     */
    private static Map<String, String> csrf() {
        RequestAttributes request = RequestContextHolder.getRequestAttributes();
        Object token = request != null ? request.getAttribute("_csrf", RequestAttributes.SCOPE_REQUEST) : null;
        if (token == null) {
            return Map.of();
        }
        BeanWrapper bean = PropertyAccessorFactory.forBeanPropertyAccess(token);
        return Map.of(
                "csrfHeader",
                "" + bean.getPropertyValue("headerName"),
                "csrfToken",
                "" + bean.getPropertyValue("token"));
    }

    private static Resource resource(String name) {
        return new ClassPathResource("page/" + name, OutboxPageEndpoint.class);
    }
}
