<?php
// A citizen's inbox inside an existing portal. It needs PHP 8 with curl:
//
//   CUIL=27-28123456-6 php -S 127.0.0.1:8000 examples/inbox.php
//
// with PORTAL_URL and PORTAL_API_TOKEN in the environment.

// In your portal this comes from the signed-in user, never from the request.
$citizen = '/citizens/' . rawurlencode(getenv('CUIL'));

function portal(string $method, string $path): array
{
    $curl = curl_init(rtrim(getenv('PORTAL_URL'), '/') . '/api/v1' . $path);
    curl_setopt_array($curl, [
        CURLOPT_CUSTOMREQUEST => $method,
        CURLOPT_HTTPHEADER => ['Authorization: Bearer ' . getenv('PORTAL_API_TOKEN')],
        CURLOPT_RETURNTRANSFER => true,
        CURLOPT_TIMEOUT => 15,
    ]);
    $body = curl_exec($curl);
    $status = curl_getinfo($curl, CURLINFO_RESPONSE_CODE);
    if ($body !== false && $status === 200) {
        return json_decode($body, true, flags: JSON_THROW_ON_ERROR);
    }
    error_log("gdi-portal: $status " . ($body ?: curl_error($curl)));
    http_response_code($status === 404 ? 404 : 503);
    exit($status === 404 ? 'No encontramos esa notificación.' : 'Probá de nuevo en unos minutos.');
}

header('Cache-Control: no-store');

if (isset($_GET['pdf'])) {
    // A link lasts 180 s, so ask for it on the click, not when drawing the list.
    $link = portal('POST', "$citizen/notifications/" . rawurlencode($_GET['pdf']) . '/pdf-link');
    header('Location: ' . $link['url']);
    exit;
}

$inbox = portal('GET', "$citizen/notifications?" . http_build_query(['cursor' => $_GET['cursor'] ?? null]));
?>
<!doctype html>
<html lang="es-AR">
<title>Notificaciones</title>
<h1>Notificaciones (<?= $inbox['unread'] ?> sin leer)</h1>
<ul>
<?php foreach ($inbox['items'] as $notice): ?>
  <li>
    <a href="?pdf=<?= urlencode($notice['id']) ?>"><?= htmlspecialchars($notice['document']['name']) ?></a>,
    expediente <?= htmlspecialchars($notice['case']['number']) ?>
  </li>
<?php endforeach ?>
</ul>
<?php if ($inbox['next_cursor'] !== null): ?>
<a href="?cursor=<?= urlencode($inbox['next_cursor']) ?>">Anteriores</a>
<?php endif ?>
